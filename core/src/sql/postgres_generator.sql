-- A word is an ID's tick and sequence as one number. The base holds the last word that was given out, and the count
-- holds that plus 2^62, so that a change to either shows. Another role that inserts needs:
--   GRANT USAGE, UPDATE ON SEQUENCE {base}, {count} TO that_role;
CREATE SEQUENCE IF NOT EXISTS {base} MINVALUE 0;
CREATE SEQUENCE IF NOT EXISTS {count};
IF (SELECT count(*) FROM pg_class WHERE relname = '{base}') > 1 THEN
  RAISE 'snowmint: another schema makes IDs with these field values, and the two would repeat each other'
    USING HINT = 'Call that schema''s function, or pass another --field.';
END IF;

-- The sequences are new, or were set back, or hold the last word as their sum, as 0.1.0 kept it. Altering them waits for
-- the transactions that use them. The increment makes nextval fail, so a function of 0.1.0 can change nothing after this.
IF coalesce(pg_sequence_last_value('{count}'), 0) < {mark} THEN
  ALTER SEQUENCE {base} {full_range};
  ALTER SEQUENCE {count} {full_range} INCREMENT {mark} NO CYCLE;
  PERFORM setval('{base}', coalesce(pg_sequence_last_value('{base}'), 0) + coalesce(pg_sequence_last_value('{count}'), 0))
    WHERE coalesce(pg_sequence_last_value('{count}'), 0) < {mark};
  -- If a function like the one below has used them, they were set back, and are left to differ so that it skips a tick.
  PERFORM setval('{count}', pg_sequence_last_value('{base}') + {mark}
    + (EXISTS (SELECT FROM pg_proc WHERE strpos(prosrc, '{base}') > 0))::integer);
END IF;

-- The function has its caller's rights, unless it was altered to have its owner's. It names its sequences with their schema
-- and fixes its search_path, so that no caller's settings can lead it to other objects. Its body goes through format(), so
-- a percent sign in it, even in a comment, must be doubled.
EXECUTE format('CREATE OR REPLACE FUNCTION %s() RETURNS bigint LANGUAGE plpgsql SECURITY %s SET search_path = pg_catalog, pg_temp AS %L',
  {next},
  CASE WHEN (SELECT prosecdef FROM pg_proc WHERE oid = to_regprocedure(format('%I.%s()', current_schema(), {next})))
    THEN 'DEFINER' ELSE 'INVOKER' END,
  format($$
DECLARE
  base regclass;
  count regclass;
  word bigint;
  word_copy bigint;
  elapsed_us bigint;
  tick bigint;
  wait_us numeric;
  -- Assigning to this is quicker than PERFORM.
  ignored text;
BEGIN
  -- A name is the quickest way to a sequence, but only the catalog is open to a role that may not use the schema.
  IF has_schema_privilege(%1$L, 'USAGE') THEN
    base := %2$L;
    count := %3$L;
  ELSE
    SELECT pg_class.oid INTO STRICT base FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
      WHERE nspname = %1$L AND relname = '{base}';
    SELECT pg_class.oid INTO STRICT count FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
      WHERE nspname = %1$L AND relname = '{count}';
  END IF;

  -- Reading the sequences holds off ALTER SEQUENCE until the transaction ends, so nobody waits for that under the lock.
  ignored := pg_sequence_last_value(base);
  ignored := pg_sequence_last_value(count);
  -- Only an unlogged relation has this fork. One sequence that outlives a crash is enough.
  IF pg_relation_size(base, 'init') > 0 THEN
    RAISE USING MESSAGE = concat('snowmint: ', base, ' is unlogged, so a crash would set it back'),
      HINT = concat('ALTER SEQUENCE ', base, ' SET LOGGED;');
  END IF;

  -- Callers take turns. Rolling this block back frees its lock at once, where the end of the transaction could be hours
  -- away, and a sequence keeps its value. There is no nextval, so CACHE, INCREMENT and CYCLE play no part, and lastval()
  -- stays as it was.
  BEGIN
    ignored := pg_advisory_xact_lock(1259, base::integer);
    word := pg_sequence_last_value(base);
    word_copy := pg_sequence_last_value(count) - {mark};
    elapsed_us := {elapsed_us};
    tick := elapsed_us / {tick_us};
    IF elapsed_us < 0 OR tick > {last_tick} THEN
      RAISE 'snowmint: the clock is outside this layout''s years [layout_expired]';
    END IF;

    IF (word = word_copy) IS NOT TRUE THEN
      -- From PostgreSQL 18, a sequence that may not be read gives NULL rather than an error.
      IF NOT (has_sequence_privilege(base, 'USAGE, SELECT') AND has_sequence_privilege(count, 'USAGE, SELECT')) THEN
        RAISE insufficient_privilege
          USING MESSAGE = concat('snowmint: ', current_user, ' needs USAGE and UPDATE on ', base, ' and ', count);
      END IF;
      -- A sequence was set, restarted or copied without its value. No ID is ahead of the clock, so the next tick is unused.
      word := greatest(word, word_copy, (tick << {sequence_bits}) | {last_sequence}) + 1;
    ELSIF word >> {sequence_bits} < tick THEN
      -- A tick starts in the lowest quarter of its range, so that IDs spread evenly over shards at low rates.
      word := (tick << {sequence_bits}) + floor(random() * {start_range})::bigint;
    ELSE
      word := word + 1;
    END IF;

    -- The tick is full, or the clock has stepped back. Every caller would have to wait, so this one keeps the lock.
    IF word >> {sequence_bits} > tick THEN
      wait_us := (word >> {sequence_bits})::numeric * {tick_us} - elapsed_us;
      IF wait_us > {max_wait_us} THEN
        RAISE USING MESSAGE = concat('snowmint: the clock is ', div(wait_us, 1000), ' ms behind the last ID [clock_moved_backwards]'),
          HINT = 'Correct the clock, or wait for it. If it had jumped ahead, or a sequence was set forward, '
            'run snowmint sql again with an unused --field value.';
      ELSIF word >> {sequence_bits} > {last_tick} THEN
        RAISE 'snowmint: this layout''s last tick is full [layout_expired]';
      END IF;
      -- If this call is cancelled, the next one waits for the same tick and not for a later one.
      PERFORM setval(base, word - 1), setval(count, word - 1 + {mark});
      PERFORM pg_sleep(wait_us / 1000000);
    END IF;

    ignored := setval(base, word);
    ignored := setval(count, word + {mark});
    RAISE SQLSTATE 'SM000';
  EXCEPTION
    WHEN SQLSTATE 'SM000' THEN
      RETURN {id};
    WHEN numeric_value_out_of_range THEN
      RAISE numeric_value_out_of_range USING MESSAGE = concat('snowmint: ', SQLERRM),
        HINT = concat('ALTER SEQUENCE ', base, ' {full_range}; ALTER SEQUENCE ', count, ' {full_range};');
  END;
END
$$, current_schema(), format('%I.{base}', current_schema()), format('%I.{count}', current_schema())));
