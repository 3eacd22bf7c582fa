//! Accepting connections and speaking HTTP/1 on them.

use super::Service;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use std::{pin::pin, sync::Arc, time::Duration};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

const MAX_CONNECTIONS: usize = 4_096;
const MAX_HEADER_BYTES: usize = 16 * 1_024;
/// How long a client has to send its headers. This also ends a connection that is idle between requests.
const HEADER_TIME: Duration = Duration::from_secs(10);
/// How long a write may make no progress. Clients that stop reading would otherwise hold every connection.
const WRITE_TIME: Duration = Duration::from_secs(10);
/// How long requests get to finish. This and the lease's release fit in the ten seconds that `docker stop` allows.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// Answers requests until `stop`, and then gives those under way time to finish.
pub async fn serve(service: &Arc<Service>, listener: TcpListener, stop: impl Future<Output = ()>) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_header_size(MAX_HEADER_BYTES);
    let (room, open, mut stop) = (Arc::new(Semaphore::new(MAX_CONNECTIONS)), GracefulShutdown::new(), pin!(stop));
    loop {
        let (stream, place) = tokio::select! {
            accepted = accept(&listener, &room) => accepted,
            () = &mut stop => break,
        };
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(WRITE_TIME));
        let service = service.clone();
        let answer = service_fn(move |request| service.clone().answer(request));
        let connection = open.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), answer));
        tokio::spawn(async move {
            // An error here is one client's: it left, stalled, or didn't speak HTTP.
            _ = connection.await;
            drop(place);
        });
    }
    drop(listener);
    _ = timeout(DRAIN_TIME, open.shutdown()).await;
}

async fn accept(listener: &TcpListener, room: &Arc<Semaphore>) -> (TcpStream, OwnedSemaphorePermit) {
    let place = room.clone().acquire_owned().await.expect("the semaphore is never closed");
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                _ = stream.set_nodelay(true);
                return (stream, place);
            }
            // Most likely there are no file descriptors left, until another connection ends.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
}
