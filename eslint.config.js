import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "pkg", "target"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["www/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.browser, ...globals.serviceworker, wasm_bindgen: "readonly", SITE: "readonly" },
    },
  },
];
