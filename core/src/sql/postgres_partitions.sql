DECLARE
  types regtype[] := ARRAY[{types}];
  wrong text;
BEGIN
-- A key of text or bytes would take these bounds too, and put rows in the wrong partitions.
IF NOT EXISTS (
  SELECT FROM pg_partitioned_table JOIN pg_opclass ON pg_opclass.oid = partclass[0]
  WHERE partrelid = {table}::regclass AND opcintype::regtype = ANY (types)
) THEN
  RAISE 'snowmint: % is not partitioned by a column of type %', {table}, types[1]
    USING HINT = format('CREATE TABLE %s (%s %s PRIMARY KEY) PARTITION BY RANGE (%2$s);', {table}, {column}, types[1]);
END IF;

{statements}

-- IF NOT EXISTS passes over any table of the name, so this checks that each is the partition that was meant.
SELECT name INTO wrong FROM (VALUES
  {rows}
) AS meant (name, bound) WHERE NOT EXISTS (
  SELECT FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE oid = to_regclass(name) AND inhparent = to_regclass({table})
  AND replace(pg_get_expr(relpartbound, oid), '''', '') LIKE replace(bound, '''', ''));
IF FOUND THEN
  RAISE 'snowmint: % was there already, and is not this partition', wrong
    USING HINT = 'Rename it if it belongs to another table, or pass the --layout and --tz that made it.';
END IF;
END
