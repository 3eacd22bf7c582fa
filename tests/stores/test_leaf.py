"""Segments on a table made for Meituan's Leaf, while a stand-in for Leaf draws on it."""

import numpy as np
from harness import issued
from harness.fleet import on_stores
from harness.minter import NATIVE

TABLE = """
CREATE TABLE leaf_alloc (
    biz_tag varchar(128) NOT NULL DEFAULT '',
    max_id bigint NOT NULL DEFAULT 1,
    step int NOT NULL,
    description varchar(256) DEFAULT NULL,
    update_time timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP {on_update},
    PRIMARY KEY (biz_tag)
);
INSERT INTO leaf_alloc (biz_tag, max_id, step, description) VALUES ('order', 1, 5, 'Orders'), ('user', 1, 5, 'Users')
"""
CLAIM = """
BEGIN;
UPDATE leaf_alloc SET max_id = max_id + step WHERE biz_tag = 'order';
SELECT biz_tag, max_id, step FROM leaf_alloc WHERE biz_tag = 'order';
COMMIT;
"""


def claim_as_leaf(server, times):
    rows = [line.split("\t") for line in server.sql(CLAIM * times).splitlines()]
    return [number for _, max_id, step in rows for number in range(int(max_id) - int(step), int(max_id))]


@on_stores(["sqlite", "postgres", "mysql", "oracle_mysql"])
def test_segments_and_leaf_share_a_row(fleet):
    server = fleet.server
    server.wipe()
    server.sql(TABLE.format(on_update="ON UPDATE CURRENT_TIMESTAMP" if server.family == "mysql" else ""))
    holders = [fleet.segments(package, tag="order") for package in NATIVE]

    leafs = claim_as_leaf(server, 1)
    for holder in holders:
        holder.request(40, "source_per_id")
        holder.request(2000)

    def leaf_claims_until_they_finish():
        leafs.extend(claim_as_leaf(server, 20))
        return all(len(holder.ids) == 2040 for holder in holders)

    fleet.wait_until(leaf_claims_until_they_finish)
    # A holder may still be loading its next range, which would come after Leaf's last claim.
    for holder in holders:
        holder.process.kill()
        holder.process.wait()
    leafs.extend(claim_as_leaf(server, 1))

    issued.assert_distinct_and_each_increasing([np.array(leafs), *(h.ids for h in holders)], len(leafs) + 2 * 2040)
    rows = server.sql("SELECT biz_tag, max_id, step, description FROM leaf_alloc ORDER BY biz_tag")
    assert rows.splitlines() == [f"order\t{leafs[-1] + 1}\t5\tOrders", "user\t1\t5\tUsers"]
