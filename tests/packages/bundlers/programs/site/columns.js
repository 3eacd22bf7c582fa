import { Layout, decodeMany } from "snowmint";

// Two modules decode columns, and only one of them knows the layout.
export function report() {
  const times = [
    new Layout("discord").decodeMany([175928847299117063n]),
    decodeMany(["507f1f77bcf86cd799439011"], "objectid"),
  ];
  return times.map(({ unixMs }) => unixMs[0]);
}
