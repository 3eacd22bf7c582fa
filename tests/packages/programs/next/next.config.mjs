export default {
  serverExternalPackages: ["snowmint"],
  // What container images hold: only the files that Next.js could trace, which must include the addon.
  output: "standalone",
};
