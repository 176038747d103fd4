import asyncio
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from reliability.dashboard.streamlit_internals import InputOrder
from tests.browser.driver import dashboard


def handshake(server, host):
    connection = HTTPConnection(server.url.removeprefix("http://"), timeout=30)
    headers = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
    headers |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Host": host, "Origin": f"http://{host}"}
    connection.request("GET", "/_stcore/stream", headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_the_dashboard_answers_only_to_this_machines_names():
    with dashboard() as server:
        assert [handshake(server, host) for host in ("localhost", "other.invalid")] == [101, 403]


def test_a_proxys_name_can_be_allowed():
    with dashboard(environment={"STREAMLIT_SERVER_ALLOWED_HOSTS": "team.invalid"}) as server:
        assert [handshake(server, host) for host in ("team.invalid", "other.invalid")] == [101, 403]


def test_a_click_waits_until_its_button_is_drawn_again():
    button = f"$$ID-{'0' * 32}-None"
    typing, click = BackMsg(rerun_script={}), BackMsg()
    click.rerun_script.widget_states.widgets.add(id=button, trigger_value=True)
    inputs, was_let_through = [typing, click], []
    drawn = ForwardMsg(delta={"new_element": {"button": {"id": button}}})

    async def browser():
        return {"type": "websocket.receive", "bytes": inputs.pop(0).SerializeToString()}

    async def app(_, receive, send):
        await receive()
        waiting = asyncio.create_task(receive())
        for message in (ForwardMsg(new_session={}), ForwardMsg(navigation={}), drawn):
            await send({"bytes": message.SerializeToString()})
            for _ in range(10):
                await asyncio.sleep(0)
            was_let_through.append(waiting.done())

    # Playwright may have an event loop running on this thread.
    with ThreadPoolExecutor() as thread:
        line = InputOrder(app)({"type": "websocket"}, browser, lambda _: asyncio.sleep(0))
        thread.submit(asyncio.run, line).result()
    assert was_let_through == [False, False, True]
