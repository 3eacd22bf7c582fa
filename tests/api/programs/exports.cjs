// Prints the exports of the package that the first argument names, and the members of its classes.
const BUILT_IN = new Set(["constructor", "length", "name", "prototype"]);

for (const [name, value] of Object.entries(require(process.argv[2]))) {
  console.log(name);
  if (!/^[A-Z][a-z]/.test(name)) continue;
  const holders = [value];
  for (let type = value; type.prototype && type !== Error; type = Object.getPrototypeOf(type))
    holders.push(type.prototype);
  for (const key of holders.flatMap(Reflect.ownKeys)) {
    if (!BUILT_IN.has(key) && (typeof key === "string" || key === Symbol.dispose))
      console.log(`${name}.${key === Symbol.dispose ? "[Symbol.dispose]" : key}`);
  }
}
