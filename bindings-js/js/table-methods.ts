/** Makes `Layout.sql` and `Layout.infer` work. */

import { tables } from "./layout.js";
import { inferLayout, layoutSql } from "./tables.js";

Object.assign(tables, { inferLayout, layoutSql });
