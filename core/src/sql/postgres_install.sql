DECLARE
  installed text;
BEGIN
-- Installations take turns.
PERFORM pg_advisory_xact_lock(1259, 0);
SELECT obj_description(pg_proc.oid, 'pg_proc') INTO installed FROM pg_proc JOIN pg_namespace ON pg_namespace.oid = pronamespace
WHERE nspname = current_schema() AND proname = {time_name} AND obj_description(pg_proc.oid, 'pg_proc') <> '{meaning}';
IF FOUND THEN
  RAISE 'snowmint: the functions of this name are for another layout, %', installed
    USING HINT = 'Pass another --name, or drop those functions first.';
END IF;

{statements}

COMMENT ON FUNCTION {time_signature} IS '{meaning}';
END
