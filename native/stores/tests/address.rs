//! URLs: what is accepted, what is refused, and that no password shows either way.

use snowmint_core::Code;
use snowmint_stores::Address;

fn refusal(url: &str) -> String {
    let error = Address::parse(url).expect_err(url);
    assert_eq!(error.code(), Code::InvalidOption);
    error.message().into()
}

#[test]
fn a_url_displays_as_it_was_understood() {
    for (url, shown) in [
        ("redis://cache", "redis://cache:6379"),
        ("REDISS://:p%40ss@cache:6380/2?ssl_ca_certs=/ca.pem", "rediss://:***@cache:6380/2"),
        ("postgresql://me%40corp@[::1]/shop?password=x&sslmode=require", "postgresql://me@corp:***@[::1]:5432/shop"),
        ("mariadb://me:x@db_1/shop?ssl-mode=verify_identity", "mariadb://me:***@db_1:3306/shop"),
        ("zk://a,b:2182/apps/shop/", "zk://a:2181,b:2182/apps/shop"),
        ("zks://a,b:2182?ssl_ca_certs=/ca.pem", "zks://a:2281,b:2182"),
        ("sqlite:///tmp/my%20ids@1.db", "sqlite:///tmp/my ids@1.db"),
        ("sqlite:////tmp/ids.db\n", "sqlite:///tmp/ids.db"),
        ("sqlite+aiosqlite:////tmp/ids.db", "sqlite:///tmp/ids.db"),
        ("postgres://me@db/shop?ssl=true&sslmode=require", "postgres://me@db:5432/shop"),
        ("postgresql+asyncpg://me@db/shop?ssl=require", "postgresql://me@db:5432/shop"),
        ("postgresql://me:x@db:6543/shop?pgbouncer=true&supa=base-pooler.x", "postgresql://me:***@db:6543/shop"),
        ("postgresql://me@localhost/shop?host=/cloudsql/a:b:c", "postgresql://me@[/cloudsql/a:b:c]:5432/shop"),
        ("postgresql://%2Frun%2Fpg:5433?dbname=shop", "postgresql://[/run/pg]:5433/shop"),
        ("postgresql+pg8000:///shop?unix_sock=/run/.s.PGSQL.5433", "postgresql://[/run]:5433/shop"),
        ("postgres:///shop?host=a:1&host=b:2&target_session_attrs=primary", "postgres://a:1,b:2/shop"),
        ("postgres://a,b/shop?port=1,2&target_session_attrs=read-write", "postgres://a:1,b:2/shop"),
        ("mysql+pymysql://me@/shop?unix_socket=/run/my.sock&charset=utf8", "mysql://me@[/run/my.sock]/shop"),
        ("mysql2://me@db/shop?reconnect=true&ssl={\"rejectUnauthorized\":true}", "mysql2://me@db:3306/shop"),
        ("valkeys://cache?db=3&ssl_cert_reqs=CERT_NONE", "valkeys://cache:6379/3"),
        ("redis+sentinel://:x@a,b:1/main?sentinel_password=y", "redis+sentinel://:***@a:26379,b:1/main"),
        ("rediss+sentinel://a/my%20main/2?ssl_ca_certs=/ca.pem", "rediss+sentinel://a:26379/my main/2"),
        ("unix://:x@/run/redis.sock?db=2", "unix://:***@[/run/redis.sock]/2"),
    ] {
        assert_eq!(Address::parse(url).unwrap().to_string(), shown);
    }
}

#[test]
fn a_refusal_names_what_is_wrong() {
    for (url, words) in [
        ("", "no scheme"),
        ("etcd://host", "\"etcd\""),
        ("jdbc:mysql://host/shop", "\"jdbc:mysql\""),
        ("redis://", "host and port"),
        ("redis://host:65536", "host and port"),
        ("redis://host/shop", "database number"),
        ("redis://host?ssl_ca_certs=/ca.pem", "\"ssl_ca_certs\""),
        ("postgres://a,b/shop", "several hosts"),
        ("postgres://host?sslmode=yes", "verify-full"),
        ("postgres://host?sslmode=require&sslmode=disable", "twice"),
        ("postgres://host?sslmode=verify-ca", "no sslrootcert"),
        ("postgres://host?sslmode=require&sslrootcert=system", "needs sslmode=verify-full"),
        ("postgres://host?sslcert=/me.pem", "sslkey"),
        ("postgres://host/shop?user=me;password=x", "separate them with &"),
        ("postgres://host/shop?sslrootcert=/ca.pem?password=x", "separate them with &"),
        ("postgres://host?password=a&b=c", "an unknown parameter after a password"),
        ("postgres://host?b=c&password=a", "\"b\""),
        ("mysql://host", "no database"),
        ("mysql://host/shop?useSSL=true", "\"useSSL\""),
        ("mysql://host/shop?init_command=USE%20other", "\"init_command\""),
        ("mysql://host/shop?ssl_ca=/a.pem&ssl-ca=/b.pem", "twice"),
        ("mysql://host/shop?socket=my.sock", "absolute"),
        ("postgres://host/shop?dbname=other", "database twice"),
        ("postgres://host?target_session_attrs=standby", "read-write"),
        ("postgres://host?currentSchema=ids", "\"currentSchema\""),
        ("postgres://host?schema=", "empty schema"),
        ("postgres://host?gssencmode=require", "disable"),
        ("postgres:///shop", "host and port"),
        ("redis://host/1?db=2", "database twice"),
        ("redis://host?db=shop", "database number"),
        ("sentinel://host:26379/0", "redis+sentinel://"),
        ("redis://a,b", "redis+sentinel://"),
        ("redis+sentinel://a,b", "names no service"),
        ("redis+sentinel://a/main/shop", "database number"),
        ("redis+sentinel://a/main&sentinel_password=x", "parameter in its path"),
        ("redis+sentinel://a/main?sentinel_username=me", "no sentinel_password"),
        ("redis://host?sentinel_password=x", "\"sentinel_password\""),
        ("redis+cluster://host", "unknown scheme"),
        ("sqlite+pysqlite:///ids.db", "absolute"),
        ("zk://me@host", "both a user and a password"),
        ("zk://host/a/../b", "chroot"),
        ("zk://host?ssl_ca_certs=/ca.pem", "\"ssl_ca_certs\""),
        ("zks://host", "no CA file"),
        ("sqlite://", "absolute"),
        ("sqlite://ids.db", "absolute"),
        ("sqlite:///./ids.db", "absolute"),
        ("sqlite:///:memory:", ":memory:"),
        ("sqlite:///ids.db?mode=memory", "\"mode\""),
    ] {
        assert!(refusal(url).contains(words), "{url}: {}", refusal(url));
    }
}

#[test]
fn no_password_shows_however_it_is_written() {
    let marks = ["", "@", "/", "?", "#", ":", "&", "=", "%", "%40", "%ff", ",", "://", " ", "é", "[", "]"];
    for scheme in [
        "redis://",
        "unix://",
        "mysql+pymysql://",
        "postgres://",
        "mysql://",
        "zk://",
        "sqlite://",
        "other://",
        "redis:/",
        "",
    ] {
        for (first, second) in marks.iter().flat_map(|first| marks.map(|second| (first, second))) {
            let password = format!("4711{first}hunter{second}");
            let mut urls = vec![format!("{scheme}me:{password}@host/0"), format!("{scheme}:{password}@host")];
            urls.extend(["?", "?user=me;", "&"].map(|before| format!("{scheme}me@host/0{before}password={password}")));
            if scheme == "redis://" && *first != ":" && !password.contains(':') {
                urls.push(format!("{scheme}{password}@host"));
            }
            for url in urls {
                let shown = format!("{:?}", Address::parse(&url));
                assert!(!shown.contains("hunter") && !shown.contains("4711"), "{url}: {shown}");
            }
        }
    }
}

#[test]
fn only_zookeeper_holds_no_segments() {
    for url in ["redis://host", "postgres://host", "mysql://host/shop", "sqlite:///ids.db", "zk://host"] {
        assert_eq!(Address::parse(url).unwrap().holds_segments(), !url.starts_with("zk"));
    }
}
