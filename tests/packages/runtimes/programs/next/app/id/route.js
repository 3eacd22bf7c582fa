import { report } from "../../ids.js";

export const GET = () => Response.json(report());
