export * from "./snowflakes.js";
export * from "./others.js";
