// Builds the current folder's page.js into dist/, with webpack's defaults.
require("webpack")({ mode: "production", entry: "./page.js", performance: false }, (error, stats) => {
  if (error || stats.hasErrors() || stats.hasWarnings()) throw error ?? new Error(stats.toString());
});
