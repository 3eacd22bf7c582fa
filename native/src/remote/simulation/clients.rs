//! What a process does when its turn comes, and the check of what it issues.

use super::{Flaw, Setting, World, network::Route};
use crate::remote::lease::namespace;
use crate::remote::lease::protocol::{Grant, Offer, Terms};
use crate::remote::segments::claims::{Claims, Lane};
use crate::remote::segments::tag;
use snowmint_core::snowflake::issuing::Tick;
use snowmint_core::{Micros, Time, error};

pub struct Client {
    pub terms: Terms,
    pub skew: Micros,
    pub paused_until_ms: i64,
    /// The grant that it issues under, its serial number, and whether it believes that it can still renew it.
    grant: Option<(Grant, u64, bool)>,
    unused: Tick,
    claims: Claims,
}

fn new_claims() -> Claims {
    Claims::new("order".into(), Lane { offset: 0, stride: 1 }, None)
}

impl Client {
    pub fn new(terms: Terms, skew: Micros) -> Self {
        Self { terms, skew, paused_until_ms: 0, grant: None, unused: Tick(0), claims: new_claims() }
    }
}

impl World {
    pub(super) fn turn(&mut self, client: &mut Client) {
        let now = Time::from_unix_us(self.now_ms * 1_000) + client.skew;
        let is_fenced = self.setting == Setting::Fenced || self.rng.bool();
        self.route = Route { reaches_former: self.rng.bool(), is_fenced };
        match self.rng.u8(0..100) {
            0 => (client.grant, client.claims) = (None, new_claims()),
            1 => client.paused_until_ms = self.now_ms + self.rng.i64(0..30_000),
            2..6 => _ = client.grant.take().map(|(grant, ..)| client.terms.release(self, &grant, client.unused)),
            6 => _ = namespace::init(self, "shop", None, false),
            7..10 => self.advance_tag(),
            10..20 => self.claim(client),
            20..55 => self.keep_lease(client, now),
            _ => self.issue(client, now),
        }
    }

    fn keep_lease(&mut self, client: &mut Client, now: Time) {
        let random = self.rng.u64(..);
        if let Some((grant, _, may_renew @ true)) = &mut client.grant {
            *may_renew = !matches!(client.terms.renew(self, grant, now, client.unused, random), Ok(false));
        // Between two primaries that nothing fences, a worker that comes free on one may still be renewed on the other.
        } else if self.setting != Setting::Unfenced || self.tally.grants < client.terms.range.end() - 8 {
            let offer = client.terms.acquire(self, now, &random.to_string(), random);
            if let Ok(Offer::Granted(grant)) = offer {
                client.grant = Some((grant, random, true));
                self.tally.grants += 1;
            }
        }
        self.issue(client, now);
    }

    /// Issues at the client's clock, or at either end of its grant, as a rollback or borrowing would.
    fn issue(&mut self, client: &mut Client, now: Time) {
        let Some((grant, serial, _)) = &client.grant else { return };
        let ticks = [client.terms.space.tick_at(now), grant.floor, Tick(grant.ceiling.0 - 1)];
        let tick = self.rng.choice(ticks).unwrap().max(grant.floor);
        if tick < grant.ceiling || self.flaw == Some(Flaw::IgnoredCeilings) {
            client.unused = client.unused.max(Tick(tick.0 + 1));
            let first_user = self.issued.entry((grant.worker, tick)).or_insert(*serial);
            self.tally.shared_ticks += u64::from(first_user != serial);
        }
    }

    fn claim(&mut self, client: &mut Client) {
        let Ok(range) = client.claims.claim(self) else { return };
        let overlaps = self.claimed.iter().any(|other| other.start < range.end && range.start < other.end);
        self.tally.shared_ranges += u64::from(overlaps);
        self.tally.ranges += 1;
        self.claimed.push(range);
    }

    /// An operator, who waits until there is one primary and then gives a number that is high enough.
    fn advance_tag(&mut self) {
        let safe_max_id = self.safe_max_id.clone();
        _ = tag::advance(self, "order", |_| safe_max_id.get().ok_or_else(|| error!(InvalidOption, "not yet")));
    }
}
