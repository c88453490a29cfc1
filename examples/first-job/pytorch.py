"""Multiplies two matrices and takes a gradient on each device that PyTorch sees, and compares both with the CPU's.

Exits with 0 if all are right, 1 if one is wrong or fails, 2 if there is no device, and 3 if there is no PyTorch.
"""

import importlib
import importlib.util
import os
import sys

N = 256

# What adds each kind of device to a PyTorch that was built without it.
PLUGINS = {"cuda": None, "xpu": "intel_extension_for_pytorch", "hpu": "habana_frameworks.torch.core"}


def stop(status, message):
    print(message, file=sys.stderr)
    sys.exit(status)


try:
    import torch
except ImportError as error:
    stop(3, f"NO PYTORCH: {sys.executable} cannot import torch ({error}).\nLoad its module, or activate its environment.")


def devices_of(kind):
    """Returns a list of (device, model), and why it is empty if it is."""
    plugin = PLUGINS[kind]
    try:
        if plugin and importlib.util.find_spec(plugin.partition(".")[0]):
            importlib.import_module(plugin)
        backend = getattr(torch, kind, None)
        if backend is None:
            return [], f"this PyTorch has no {kind} support"
        if not backend.is_available():
            return [], f"torch.{kind}.is_available() is false"
        if kind == "hpu":  # A process can open only one Gaudi card.
            return [("hpu", backend.get_device_name())], None
        return [(f"{kind}:{i}", backend.get_device_name(i)) for i in range(backend.device_count())], "none is visible"
    except Exception as error:  # Vendors' runtimes raise all sorts when they find no driver or an empty mask.
        return [], f"{type(error).__name__}: {error}"


def compute(device):
    # Small whole numbers, so that the sums are exact in any order, and in TF32 too.
    counting = torch.arange(N * N).reshape(N, N)
    a = (counting % 7).float().to(device).requires_grad_()
    b = (counting % 11).float().to(device)
    product = a @ b
    product.sum().backward()
    return product.detach(), a.grad


def check(device, model, expected):
    try:
        results = compute(device)
        if any(result.device.type == "cpu" for result in results):
            raise RuntimeError("the results are on the CPU")
        wrong = sum(int((result.cpu() != right).sum()) for result, right in zip(results, expected))
        if wrong:
            raise RuntimeError(f"{wrong} of {2 * N * N} elements are wrong")
    except RuntimeError as error:
        print(f"FAILED: on {device} ({model}): {error}", file=sys.stderr)
        return False
    print(f"OK: a {N} x {N} matrix product and its gradient are right on {device} ({model})")
    return True


def main(kinds):
    if not set(kinds) <= set(PLUGINS):
        stop(1, f"usage: pytorch.py [{'|'.join(PLUGINS)}]...")
    found = {kind: devices_of(kind) for kind in kinds or PLUGINS}
    devices = [device for some, _ in found.values() for device in some]
    if not devices:
        reasons = "".join(f"  {kind}: {reason}\n" for kind, (_, reason) in found.items())
        if os.environ.get("BERTH_SIMULATED_DEVICES"):
            advice = "This job's GPU is simulated, so nothing can compute on it. Run this on a real one."
        else:
            advice = "Ask for a real one with --gpus=1, and use a PyTorch that was built for it."
        stop(2, f"NO DEVICE: PyTorch {torch.__version__} found none.\n{reasons}{advice}")
    expected = compute("cpu")
    sys.exit(0 if all([check(device, model, expected) for device, model in devices]) else 1)


main(sys.argv[1:])
