"""Times the Python peers, and writes the inputs that both sides share. Usage: peers.py DATA WORK."""

import contextlib
import io
import json
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import lifetimes
import numpy as np
import pandas as pd
from lifetimes.utils import ConvergenceError, summary_data_from_transaction_data
from statsmodels.tsa.api import VAR
from xlogit import MixedLogit, MultinomialLogit

DATA, WORK = map(Path, sys.argv[1:3])
Answer = list[float | None]
Timing = dict[str, float | Answer]


def timed(job: Callable[[], Answer], runs: int = 3) -> Timing:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            answer = job()
        seconds.append(time.perf_counter() - start)
    return {"seconds": min(seconds), "answer": answer}


def merged(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.groupby(list(rows.columns), as_index=False).size()


def log_likelihood(model: lifetimes.BaseFitter, rows: pd.DataFrame) -> float:
    logs = np.log(model.params_.to_numpy())
    return -float(model._negative_log_likelihood(logs, *rows.to_numpy().T, 0) * rows["size"].sum())


def exact_log_likelihood(parameters: list[float], rows: pd.DataFrame) -> float:
    """BG/BB by products. On an edge, lifetimes' own log-beta differences lose more digits than they can spare."""
    alpha, beta, gamma, delta = parameters

    def chance(a: float, b: float, successes: int, failures: int) -> float:
        above = np.concatenate([a + np.arange(successes), b + np.arange(failures)])
        return float(np.prod(above / (a + b + np.arange(successes + failures))))

    def history(x: int, t: int, n: int) -> float:
        left = sum(chance(alpha, beta, x, life - x) * chance(gamma, delta, 1, life) for life in range(t, n))
        return left + chance(alpha, beta, x, n - x) * chance(gamma, delta, 0, n)

    return float(sum(size * np.log(history(x, t, n)) for x, t, n, size in rows.to_numpy()))


def weekly() -> Timing:
    lines = pd.read_csv(DATA / "yogurt.csv").query("quantity > 0")
    weeks = []
    for brand in ["Maker 759", "Maker 1487", "Private"]:
        for end in range(18, 54):
            own = lines[(lines.brand == brand) & (lines.week <= end)].groupby("household").week
            columns = {"x": own.nunique() - 1, "t": own.max() - own.min(), "n": end - own.min()}
            weeks.append(merged(pd.DataFrame(columns)))

    fits: list[list[float] | None] = []

    def job() -> Answer:
        start = None
        for rows in weeks:
            try:
                model = lifetimes.BetaGeoBetaBinomFitter().fit(
                    rows.x, rows.t, rows.n, weights=rows["size"], initial_params=start, tol=1e-5
                )
                start = np.log(model.params_.to_numpy())
                fits.append(list(model.params_))
            except (ConvergenceError, np.linalg.LinAlgError):
                start = None
                fits.append(None)
        return []

    timing = timed(job, runs=1)
    answer = [exact_log_likelihood(fit, rows) if fit else None for fit, rows in zip(fits, weeks, strict=True)]
    return {**timing, "answer": answer}


def logit() -> Timing:
    people = pd.read_csv(WORK / "survey.csv")
    brands = [f"Brand {number}" for number in range(1, 6)]
    last, chosen = (people[[name]].to_numpy() == np.array(brands) for name in ["last_brand", "next_brand"])
    bonds = people.filter(like="[last brand]")
    ratings = [people.filter(like=f"Driver {number} [").to_numpy() for number in range(1, 14)]
    variables = [last, *ratings, *(last * bond[:, None] for bond in (bonds - bonds.mean()).to_numpy().T)]
    design = np.stack(variables, axis=-1).reshape(-1, len(variables)).astype(float)
    names = [f"x{index}" for index in range(len(variables))]
    alternatives, ids = np.tile(np.arange(5), len(people)), np.repeat(np.arange(len(people)), 5)

    def job() -> Answer:
        model = MultinomialLogit()
        model.fit(design, chosen.ravel().astype(int), names, alternatives, ids, verbose=0)
        return [model.loglikelihood]

    return timed(job, runs=2)


def cdnow() -> dict[str, Timing]:
    master = Path(lifetimes.__file__).parent / "datasets" / "CDNOW_master.txt"
    lines = pd.read_csv(master, sep=r"\s+", header=0, names=["household", "date", "quantity", "spend"])
    lines["date"] = pd.to_datetime(lines.date, format="%Y%m%d")
    lines.to_csv(WORK / "cdnow.csv", index=False)
    summary = summary_data_from_transaction_data(lines, "household", "date", "spend", freq_multiplier=7)
    rows = merged(summary[["frequency", "recency", "T"]])
    spends = merged(summary.query("frequency > 0 and monetary_value > 0")[["frequency", "monetary_value"]])
    spends.to_csv(WORK / "spends.csv", index=False)

    def timing(fitter: Callable[[], lifetimes.BaseFitter]) -> lifetimes.BaseFitter:
        return fitter().fit(rows.frequency, rows.recency, rows["T"], weights=rows["size"])

    def pareto() -> Answer:
        model = timing(lifetimes.ParetoNBDFitter)
        # lifetimes fits in a time unit of its own, and divides by the mean weight.
        rescaling = np.log(model._scale) * (rows.frequency @ rows["size"])
        return [float(rescaling - model._negative_log_likelihood_ * rows["size"].mean())]

    def spend() -> Answer:
        model = lifetimes.GammaGammaFitter().fit(spends.frequency, spends.monetary_value, weights=spends["size"])
        return list(model.params_)

    def forecast() -> Answer:
        own = summary_data_from_transaction_data(lines, "household", "date", "spend", freq_multiplier=7)
        orders = timing(lifetimes.ParetoNBDFitter).predict(156, own.frequency, own.recency, own["T"])
        model = lifetimes.GammaGammaFitter().fit(spends.frequency, spends.monetary_value, weights=spends["size"])
        (orders * model.conditional_expected_average_profit(own.frequency, own.monetary_value)).sum()
        return []

    np.random.seed(1)
    return {
        "pareto": timed(pareto),
        "bgnbd": timed(lambda: [log_likelihood(timing(lifetimes.BetaGeoFitter), rows)]),
        "spend": timed(spend),
        "forecast": timed(forecast),
    }


def mixed_logit() -> Timing:
    rows = pd.read_csv(DATA / "choices" / "electricity_long.csv")
    names = ["pf", "cl", "loc", "wk", "tod", "seas"]

    def job() -> Answer:
        model = MixedLogit()
        random = dict.fromkeys(names, "n")
        model.fit(
            rows[names], rows.chosen, names, rows.alt, rows.obs, random, panels=rows.household, n_draws=600, verbose=0
        )
        return [model.loglikelihood]

    return timed(job, runs=1)


def responses() -> Timing:
    juice = pd.read_csv(DATA / "orange-juice.csv")
    series = pd.DataFrame({"price": np.log(juice.price4), "own": juice.logmove4, "rival": juice.logmove5})
    series.to_csv(WORK / "series.csv", index=False)

    def job() -> Answer:
        fit = VAR(series.to_numpy()).fit(2)
        fit.irf_resim(orth=True, repl=1000, steps=13, burn=0)
        paths = fit.orth_ma_rep(13)
        return list(paths[:, 1, 0] / paths[0, 0, 0])

    return timed(job, runs=2)


warnings.simplefilter("ignore")
timings = {"weekly": weekly(), "logit": logit(), **cdnow(), "mixed": mixed_logit(), "responses": responses()}
print(json.dumps(timings))
