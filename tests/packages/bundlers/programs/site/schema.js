// A file that a server and a page share.
import { IdCodec, Layout, isUuid, nanoid, uuid7 } from "snowmint";
import { z } from "zod";

const discord = new Layout("discord");
const order = z.object({
  id: z.string().refine(discord.isValid).transform(IdCodec.plain("ord").encode),
  key: z.string().refine(isUuid).default(uuid7),
  token: z.string().default(nanoid),
});

export function report() {
  const { id, key, token } = order.parse({ id: "175928847299117063" });
  return { id, lengths: [key.length, token.length], padded: order.safeParse({ id: " 1" }).success };
}
