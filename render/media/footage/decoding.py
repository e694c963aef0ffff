"""Decodes a video stream from a key frame on, with WebM's separate alpha stream and deinterlacing."""

import heapq
import itertools
import os
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple, cast

import av
from av.container import InputContainer
from av.filter import Graph
from av.video.stream import VideoStream

from .packets import lacks_presentation_times, timestamp_of

MAX_THREADS = 16  # as FFmpeg advises
ALPHA_SIDE_DATA: Final = "matroska_block_additional"
ALPHA_HEADER_BYTES = 8


class DecodedFrame(NamedTuple):
    timestamp: int
    frame: av.VideoFrame
    alpha: av.VideoFrame | None = None  # WebM's alpha, in the luma plane


def has_webm_alpha(stream: VideoStream) -> bool:
    tags = {name.lower(): value for name, value in stream.metadata.items()}
    return stream.codec_context.name in ("vp8", "vp9") and tags.get("alpha_mode") == "1"


def packets_from(container: InputContainer, stream: VideoStream, key: int | None) -> Iterator["av.Packet[VideoStream]"]:
    """The stream's packets, from the key frame with the timestamp `key`. There are none if the container is past it."""
    packets = container.demux(stream)
    if key is None:
        yield from packets
        return
    for packet in packets:
        if packet.is_keyframe and (timestamp := timestamp_of(packet)) is not None and timestamp >= key:
            if timestamp == key:
                yield packet
                yield from packets
            return


def decode(stream: VideoStream, packets: Iterable["av.Packet[VideoStream]"]) -> Iterator[DecodedFrame]:
    """Yields the frames in presentation order."""
    # Threads add to a decoder's total work, which pays off only on the cores that drawing and encoding leave free.
    stream.codec_context.thread_count = min(max((os.cpu_count() or 1) // 2, 1), MAX_THREADS)
    stream.codec_context.thread_type = "AUTO"
    # WebM stores alpha as a second VP8 or VP9 stream in the packets' side data, which FFmpeg's own decoders ignore.
    alpha_decoder = None
    if has_webm_alpha(stream):
        alpha_decoder = cast(av.VideoCodecContext, av.CodecContext.create(stream.codec_context.name, "r"))
        alpha_decoder.thread_count = 1  # so that each packet's frame comes out at once
    alphas: dict[int | None, av.VideoFrame] = {}
    unassigned: list[int] = []  # a heap of timestamps, for frames that come out in order but without their own
    assigns_in_order = lacks_presentation_times(stream)

    for packet in packets:
        packet.pts = timestamp_of(packet)
        if assigns_in_order and packet.pts is not None:
            heapq.heappush(unassigned, packet.pts)
        if alpha_decoder and packet.has_sidedata(ALPHA_SIDE_DATA):
            data = bytes(packet.get_sidedata(ALPHA_SIDE_DATA))[ALPHA_HEADER_BYTES:]
            alphas.update((packet.pts, alpha) for alpha in alpha_decoder.decode(av.Packet(data)))
        for frame in packet.decode():
            timestamp = heapq.heappop(unassigned) if unassigned else frame.pts
            if timestamp is not None:
                yield DecodedFrame(timestamp, frame, alphas.pop(timestamp, None))


def deinterlace(frames: Iterable[DecodedFrame]) -> Iterator[DecodedFrame]:
    """Makes a whole frame of each field. The timestamps of the result are in half the stream's time base."""
    runs = itertools.groupby(frames, lambda one: (one.frame.width, one.frame.height, one.frame.format.name))
    for (width, height, pixel_format), run in runs:
        graph = Graph()
        graph.threads = 1
        source = graph.add("buffer", f"video_size={width}x{height}:pix_fmt={pixel_format}:time_base=1/1")
        graph.link_nodes(source, graph.add("bwdif", "mode=send_field:deint=interlaced"), graph.add("buffersink"))
        for timestamp, frame, _ in run:
            frame.pts = timestamp
            graph.vpush(frame)
            yield from _drain(graph)
        graph.vpush(None)
        yield from _drain(graph)


def _drain(graph: Graph) -> Iterator[DecodedFrame]:
    while True:
        try:
            frame = graph.vpull()
        except (BlockingIOError, EOFError):
            return
        if frame.pts is not None:
            yield DecodedFrame(frame.pts, frame)
