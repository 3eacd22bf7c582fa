import { onHost } from "../../ids.js";

// `next build` runs this line too.
const ids = onHost();

export const GET = () => new Response(ids.nextString());
