import { Layout } from "snowmint";

export const report = () => new Layout("discord").unixMs("175928847299117063");
