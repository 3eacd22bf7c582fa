// Serves the page's Express application, and prints its port.
import type { AddressInfo } from "node:net";
import { app } from "./express.js";

const server = app.listen(0, "127.0.0.1", () => console.log(String((server.address() as AddressInfo).port)));
