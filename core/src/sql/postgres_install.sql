DECLARE
  installed record;
  advice text := 'Pass another --name, or drop those functions first. A new layout can repeat the old one''s IDs, so '
    'check with: snowmint explain OLD --to NEW';
BEGIN
-- Installations take turns.
PERFORM pg_advisory_xact_lock(1259, 0);
SELECT pg_proc.oid, obj_description(pg_proc.oid, 'pg_proc') AS meaning, pg_get_functiondef(pg_proc.oid) AS definition
INTO installed FROM pg_proc JOIN pg_namespace ON pg_namespace.oid = pronamespace
WHERE nspname = current_schema() AND proname = {time_name}
AND obj_description(pg_proc.oid, 'pg_proc') IS DISTINCT FROM '{meaning}' ORDER BY meaning NULLS LAST;
IF installed.meaning IS NOT NULL THEN
  RAISE 'snowmint: the functions of this name are for another layout, %', installed.meaning USING HINT = advice;
END IF;

{statements}

-- A dump may leave out comments, and then only the definition shows the layout.
IF installed.definition <> pg_get_functiondef(installed.oid) THEN
  RAISE 'snowmint: the functions of this name were written for another layout, or by something else' USING HINT = advice;
END IF;
COMMENT ON FUNCTION {time_signature} IS '{meaning}';
END
