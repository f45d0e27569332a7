// Says what the page needs, where it cannot start. Old browsers must be able to read this, so it is in ES5.

(function () {
  function explain() {
    var needs = document.getElementById("needs");
    if (needs && !document.querySelector("header")) needs.hidden = false;
  }

  // The smallest module that uses SIMD, the newest feature that the engine needs.
  var simd = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
  if (!window.WebAssembly || !window.Worker || !WebAssembly.validate(new Uint8Array(simd))) explain();
  addEventListener("error", explain);
  addEventListener("unhandledrejection", explain);
})();
