// Sends one ID through GraphQLID and through the page's scalar, in several forms, and prints what comes back.
import { graphql, GraphQLID, GraphQLObjectType, type GraphQLScalarType, GraphQLSchema } from "graphql";
import { Snowflake } from "./graphql.js";

const id = "175928847299117063";

async function replies(type: GraphQLScalarType) {
  const fields = {
    echo: { type, args: { id: { type } }, resolve: (_: unknown, args: { id: string }) => args.id },
    bigint: { type, resolve: () => BigInt(id) },
  };
  const schema = new GraphQLSchema({ query: new GraphQLObjectType({ name: "Query", fields }) });
  const ask = async (source: string, variables = "{}") => {
    const { data, errors } = await graphql({ schema, source, variableValues: JSON.parse(variables) });
    return errors ? "refused" : data!.reply;
  };
  const withVariable = `query ($id: ${type}) { reply: echo(id: $id) }`;
  return {
    text: await ask(withVariable, `{"id": "${id}"}`),
    literal: await ask(`{ reply: echo(id: "${id}") }`),
    number: await ask(withVariable, `{"id": ${id}}`),
    bigint: await ask("{ reply: bigint }"),
  };
}

console.log(JSON.stringify({ ID: await replies(GraphQLID), Snowflake: await replies(Snowflake) }));
