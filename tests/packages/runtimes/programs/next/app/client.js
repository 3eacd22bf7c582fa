"use client";
import { useEffect, useState } from "react";
import { report } from "../ids.js";

export default function Client({ server }) {
  const [browser, setBrowser] = useState();
  useEffect(() => setBrowser(report()), []);
  return <output>{browser && JSON.stringify({ server, browser })}</output>;
}
