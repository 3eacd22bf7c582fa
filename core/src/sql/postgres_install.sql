DECLARE
  installed text;
BEGIN
-- Installations take turns.
PERFORM pg_advisory_xact_lock(1259, 0);
installed := obj_description(to_regprocedure(quote_ident(current_schema()) || '.' || {signature}), 'pg_proc');
IF installed <> '{meaning}' THEN
  RAISE 'snowmint: the functions of this name are for another layout, %', installed
    USING HINT = 'Pass another --name, or drop those functions first.';
END IF;

{statements}

COMMENT ON FUNCTION {time} IS '{meaning}';
END
