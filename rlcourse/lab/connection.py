"""The link from a kernel to the browser, in JupyterLab and in a lecture."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once.

    A redraw follows the kernel's "busy" message, and TCP would hold it back until the browser had acknowledged that,
    which it delays by about 40 ms.
    """

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
