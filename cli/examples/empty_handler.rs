//! The service's HTTP stack with nothing behind it, for `tests/bench/service.py` to measure the service against.

#[path = "../src/service/connections.rs"]
mod connections;

fn main() -> std::io::Result<()> {
    connections::runtime()?.block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        println!("Listening on http://{}", listener.local_addr()?);
        connections::serve(listener, std::future::pending(), |_| async { Ok(hyper::Response::default()) }).await;
        Ok(())
    })
}
