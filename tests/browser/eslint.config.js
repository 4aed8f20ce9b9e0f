import js from "@eslint/js";
import globals from "globals";

// Its paths start at the repository's root, where `npm run lint` runs it.
export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  { files: ["npm/**"], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  // Some of their functions run in the page.
  { files: ["tests/browser/**"], languageOptions: { globals: globals.browser } },
];
