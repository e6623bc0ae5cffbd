import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";
import { defineConfig } from "eslint/config";
import globals from "globals";

export default defineConfig(
  js.configs.recommended,
  stylistic.configs.customize({ quotes: "double", semi: true, arrowParens: true, braceStyle: "1tbs", quoteProps: "as-needed", jsx: false }),
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      // Lines break where their author broke them, so that nested `el` calls read like the page.
      "@stylistic/list-style": "off",
      "@stylistic/multiline-ternary": "off",
    },
  },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  // Shops load it with a plain script tag.
  { files: ["src/goeswith/shop/widget.js"], languageOptions: { sourceType: "script" } },
);
