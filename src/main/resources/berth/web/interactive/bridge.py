# The far end of Bridge.java, which describes the frames. It runs on a job's node, under any Python from 3.5 on.
import contextlib, fcntl, os, queue, signal, socket, struct, subprocess, sys, termios, threading

CONNECT, ATTACH, DATA, TAKEN, RESIZE, CLOSE = range(6)
HEADER = struct.Struct(">IBI")
LARGEST_DATA = 32768
WINDOW = 64
sending = threading.Lock()


def send(number, kind, payload=b""):
    with sending:
        write_all(1, HEADER.pack(number, kind, len(payload)) + payload)


def write_all(descriptor, data):
    while data:
        data = data[os.write(descriptor, data):]


class Connection:
    """To the job's socket."""

    def __init__(self):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect("socket")
        self.descriptor = self.socket.fileno()

    def hang_up(self):
        self.socket.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.socket.close()


class Terminal:
    """One that shows the job's tmux."""

    def __init__(self, size):
        self.descriptor, other = os.openpty()
        self.set_size(size)
        self.client = subprocess.Popen(
            ["/bin/bash", "-p", "attach"], stdin=other, stdout=other, stderr=other, start_new_session=True)
        os.close(other)

    def set_size(self, size):
        columns, rows = struct.unpack(">HH", size)
        fcntl.ioctl(self.descriptor, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def resize(self, size):
        self.set_size(size)
        self.client.send_signal(signal.SIGWINCH)

    def hang_up(self):
        self.client.kill()
        self.client.wait()

    def close(self):
        os.close(self.descriptor)


class Channel:
    def __init__(self, number, kind, payload):
        self.number = number
        self.inbox = queue.Queue()
        self.window = threading.Semaphore(WINDOW)
        self.closed = False
        threading.Thread(target=self.carry_in, args=(kind, payload), daemon=True).start()

    def carry_in(self, opening, size):
        try:
            end = Connection() if opening == CONNECT else Terminal(size)
        except OSError:
            return send(self.number, CLOSE)
        reader = threading.Thread(target=self.carry_out, args=(end,), daemon=True)
        reader.start()
        for kind, payload in iter(self.inbox.get, (CLOSE, b"")):
            with contextlib.suppress(OSError):
                if kind == RESIZE:
                    end.resize(payload)
                else:
                    write_all(end.descriptor, payload)
                    send(self.number, TAKEN)
        self.closed = True
        self.window.release()
        with contextlib.suppress(OSError):
            end.hang_up()
        reader.join()
        end.close()

    def carry_out(self, end):
        with contextlib.suppress(OSError):
            for data in iter(lambda: os.read(end.descriptor, LARGEST_DATA), b""):
                self.window.acquire()
                if self.closed:
                    break
                send(self.number, DATA, data)
        send(self.number, CLOSE)


def enter(folder):
    """Once the job has removed its folder, anyone can make one of that name."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except OSError as failure:
        sys.exit("cannot enter {}: {}".format(folder, failure.strerror))
    status = os.fstat(descriptor)
    if status.st_uid != os.geteuid() or status.st_mode & 0o077:
        sys.exit("{} is not yours alone".format(folder))
    os.fchdir(descriptor)


def serve():
    channels = {}
    for header in iter(lambda: sys.stdin.buffer.read(HEADER.size), b""):
        number, kind, size = HEADER.unpack(header)
        payload = sys.stdin.buffer.read(size)
        if kind in (CONNECT, ATTACH):
            channels[number] = Channel(number, kind, payload)
        elif number not in channels:
            continue
        elif kind == TAKEN:
            channels[number].window.release()
        else:
            (channels.pop(number) if kind == CLOSE else channels[number]).inbox.put((kind, payload))


enter(sys.argv[2])
write_all(1, b"\nberth-bridge 1\n")
serve()
