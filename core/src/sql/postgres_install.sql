DECLARE
  installed text;
  definitions text[];
  advice text := 'A new layout can repeat the old one''s IDs, which snowmint explain OLD --to NEW checks. '
    'Drop those functions first, or pass: --name other';
BEGIN
-- Installations take turns.
PERFORM pg_advisory_xact_lock(1259, 0);
SELECT obj_description(pg_proc.oid, 'pg_proc') INTO installed {functions}
AND proname = {time_name} ORDER BY obj_description(pg_proc.oid, 'pg_proc') <> '{meaning}' DESC NULLS LAST;
IF installed <> '{meaning}' THEN
  RAISE 'snowmint: the functions of this name are for another layout or storage, %', installed USING HINT = advice;
END IF;
definitions := {definitions};

{statements}

-- A dump may leave out comments, and then only the definitions show the layout.
IF installed IS NULL AND NOT definitions <@ {definitions} THEN
  RAISE 'snowmint: the functions of this name were written for another layout, or by something else' USING HINT = advice;
END IF;
COMMENT ON FUNCTION {time_signature} IS '{meaning}';
END
