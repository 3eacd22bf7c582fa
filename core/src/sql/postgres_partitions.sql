DECLARE
  wrong text;
BEGIN
-- IF NOT EXISTS passes over any table of the name, so this checks that each is the partition that was meant.
SELECT name INTO wrong FROM (VALUES
  {rows}
) AS meant (name, bound) WHERE NOT EXISTS (
  SELECT FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE oid = to_regclass(name) AND inhparent = to_regclass({table})
  AND replace(pg_get_expr(relpartbound, oid), '''', '') LIKE replace(bound, '''', ''));
IF FOUND AND to_regclass(wrong) IS NULL THEN
  RAISE 'snowmint: % could not be made, for the reason in an earlier error', wrong
    USING HINT = 'Mend that, and run this file again.';
ELSIF FOUND THEN
  RAISE 'snowmint: % was there already, and is not this partition', wrong
    USING HINT = 'Rename it if it belongs to another table, or pass the --layout and --tz that made it.';
END IF;
END
