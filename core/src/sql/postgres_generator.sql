-- An ID's tick and sequence, as one number, are the sum of these two. Neither ever goes down, so no sum comes twice.
-- Never set, restart or cache them. Another role that inserts needs:
--   GRANT USAGE, UPDATE ON SEQUENCE snowmint_{state}_count, snowmint_{state}_base TO that_role;
CREATE SEQUENCE IF NOT EXISTS snowmint_{state}_count;
CREATE SEQUENCE IF NOT EXISTS snowmint_{state}_base MINVALUE 0;
IF (SELECT count(*) FROM pg_class WHERE relname = 'snowmint_{state}_base') > 1 THEN
  RAISE 'snowmint: another schema makes IDs with these field values, and the two would repeat each other'
    USING HINT = 'Call that schema''s function, or pass another --field.';
END IF;

CREATE OR REPLACE FUNCTION {claim}(counter regclass, base regclass, bits bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  old_base bigint;
  new_base bigint;
  word bigint;
  tick bigint;
  elapsed_us bigint;
  -- Assigning to this is quicker than PERFORM.
  ignored boolean;
BEGIN
  LOOP
    -- The sum stands only if the base was the same before and after the count was taken.
    old_base := pg_sequence_last_value(base);
    word := old_base + nextval(counter);
    -- Each expression is set up again in every transaction, so the usual cases have few.
    IF old_base = pg_sequence_last_value(base) AND word >> {sequence_bits} = ({elapsed_us}) / {tick_us} AND word <= {last_word} THEN
      RETURN {id};
    END IF;

    -- The clock is read once, so that a slow caller doesn't chase it for ever. Mostly it has just moved on.
    tick := coalesce(tick, ({elapsed_us}) / {tick_us});
    IF (word >> {sequence_bits} < tick AND tick <= {last_tick} AND pg_sequence_last_value(counter) IS NOT NULL) IS NOT TRUE THEN
      -- From PostgreSQL 18, a sequence that may not be read gives NULL rather than an error.
      IF NOT (has_sequence_privilege(counter, 'USAGE, SELECT') AND has_sequence_privilege(base, 'USAGE, SELECT')) THEN
        RAISE insufficient_privilege USING MESSAGE = format('snowmint: %s needs USAGE and UPDATE on %s and %s', current_user, counter, base);
      ELSIF {elapsed_us} < 0 OR tick > {last_tick} THEN
        RAISE 'snowmint: the clock is outside this layout''s years [layout_expired]';
      END IF;
      CONTINUE WHEN old_base IS DISTINCT FROM pg_sequence_last_value(base);
      -- A base that has never been set is NULL too.
      EXIT WHEN word >> {sequence_bits} >= tick;
    END IF;

    -- One caller at a time raises the base. Rolling this block back frees its lock at once, where the end of the
    -- transaction could be hours away, and a sequence keeps its value.
    BEGIN
      ignored := pg_advisory_xact_lock(1259, base::integer) IS NULL;
      new_base := (tick << {sequence_bits}) - pg_sequence_last_value(counter) - 1;
      IF coalesce(pg_sequence_last_value(base) < new_base, old_base IS NULL) THEN
        -- A tick starts in the lowest quarter of its range, so that id % n spreads evenly at low rates.
        ignored := setval(base, greatest(new_base, 0) + floor(random() * {start_range})::bigint) IS NULL;
      END IF;
      RAISE SQLSTATE 'SM000';
    EXCEPTION WHEN SQLSTATE 'SM000' THEN
    END;
  END LOOP;

  -- The ID may be ahead of the clock, if a tick is full or the clock has stepped back.
  tick := word >> {sequence_bits};
  IF tick > {last_tick} THEN
    RAISE 'snowmint: this layout''s last tick is full [layout_expired]';
  END IF;
  elapsed_us := {elapsed_us};
  IF tick * {tick_us} - elapsed_us > {max_wait_us} THEN
    RAISE 'snowmint: the clock is % ms behind the last ID [clock_moved_backwards]', (tick * {tick_us} - elapsed_us) / 1000
      USING HINT = 'Correct the clock, wait for it to catch up, or install the function again with an unused field value.';
  ELSIF tick * {tick_us} > elapsed_us THEN
    PERFORM pg_sleep((tick * {tick_us} - elapsed_us) / 1000000.0::float8);
  END IF;
  RETURN {id};
END
$$;

-- This binds the sequences now, so that no caller's search_path can lead to others.
CREATE OR REPLACE FUNCTION {next}() RETURNS bigint
RETURN {claim}('snowmint_{state}_count', 'snowmint_{state}_base', {bits});
