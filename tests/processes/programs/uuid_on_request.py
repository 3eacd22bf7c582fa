"""Answers each line of JSON, {function, args, count}, with a list of IDs that ends at the first refusal's code."""

import json
import sys

import snowmint

for request in map(json.loads, sys.stdin):
    made = []
    try:
        while len(made) < request["count"]:
            made.append(str(getattr(snowmint, request["function"])(*request["args"])))
    except snowmint.SnowmintError as error:
        made.append(error.code)
    print(json.dumps(made), flush=True)
