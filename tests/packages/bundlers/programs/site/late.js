import { IdGenerator } from "snowmint";

export const generatorFor = (layout) => new IdGenerator(layout, { worker: 7 }, { state: "process" });
