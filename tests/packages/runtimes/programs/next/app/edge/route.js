import { report } from "../../ids.js";

export const runtime = "edge";
export const GET = () => Response.json(report());
