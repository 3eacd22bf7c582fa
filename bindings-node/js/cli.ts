#!/usr/bin/env node
import { addon } from "./addon.js";

process.exitCode = addon().runCommand(process.argv.slice(2));
