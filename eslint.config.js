import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "dist/", "fuzz/", "**/fixtures/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { ignores: ["src/**"], languageOptions: { globals: globals.node } },
  // The panel, the plugins' pages, and the tests that drive them in a browser.
  { files: ["src/**", "plugins/**/client*", "e2e/**"], languageOptions: { globals: globals.browser } },
];
