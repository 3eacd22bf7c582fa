//! Accepting connections and speaking HTTP/1 on them. It knows nothing of IDs, so the benchmark's baseline shares it.

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::{Request, Response, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use std::{convert::Infallible, io, pin::pin, sync::Arc, time::Duration};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

const MAX_CONNECTIONS: usize = 4_096;
const MAX_HEADER_BYTES: usize = 16 * 1_024;
/// This also ends a connection that is idle between requests.
const HEADER_TIME: Duration = Duration::from_secs(10);
/// How long a write may make no progress. Clients that stop reading would otherwise hold every connection.
const WRITE_TIME: Duration = Duration::from_secs(10);
/// With the lease's release after it, this fits in the ten seconds that `docker stop` allows.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// One thread: an ID costs far less than the system calls that carry it, and replicas are the way to scale.
pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// Answers requests until `stop`, and then gives those under way time to finish.
pub async fn serve<Answer>(
    listener: TcpListener,
    stop: impl Future<Output = ()>,
    answer: impl Fn(Request<Incoming>) -> Answer + Clone + Send + 'static,
) where
    Answer: Future<Output = Result<Response<Full<Bytes>>, Infallible>> + Send + 'static,
{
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
        let connection = open.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service_fn(answer.clone())));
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
