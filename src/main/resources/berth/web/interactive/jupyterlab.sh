# shellcheck shell=bash disable=SC2154
# The folder keeps others out, so there is no token. Kernels get Unix sockets too: on a port, anyone could read their output.
# The options that repeat a default undo what the user's configuration may say for a server on a port.
echo "berth: Jupyter will warn that it has no authentication. It needs none: only you can open its socket."
JUPYTER_RUNTIME_DIR=$berth_folder "$berth_jupyter" --no-browser --allow-root \
  --ServerApp.sock="$berth_folder/socket" --KernelManager.transport=ipc --IdentityProvider.token= \
  --ServerApp.port=8888 --ServerApp.base_url=/ --ServerApp.certfile= --ServerApp.keyfile= \
  --PasswordIdentityProvider.hashed_password= --LabApp.extension_manager=readonly &
berth_await "$!" -S "$berth_folder/socket"
berth_ready
wait "$!"
