DECLARE
  types regtype[] := ARRAY[{types}];
BEGIN
-- A key of text or bytes would take these bounds too, and put rows in the wrong partitions.
IF NOT EXISTS (
  SELECT FROM pg_partitioned_table JOIN pg_opclass ON pg_opclass.oid = partclass[0]
  WHERE partrelid = {table}::regclass AND opcintype::regtype = ANY (types)
) THEN
  RAISE 'snowmint: % is not partitioned by a column of type %', {table}, types[1]
    USING HINT = format('CREATE TABLE %s (%s %s PRIMARY KEY) PARTITION BY RANGE (%2$s);', {table}, {column}, types[1]);
END IF;
END
