"""Builds, starts, parameterises, inspects and removes a flow through nipyapi.

The server is named by NIFI_API_ENDPOINT, NIFI_CA_CERT_PATH, NIFI_USERNAME and NIFI_PASSWORD,
and its flow must be empty.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass

from nipyapi import canvas, config, nifi, parameters, security, utils, versioning

SECRET = "a value that no reply may hold"


@dataclass
class Flow:
    """source -> stamp -> a funnel, before which FlowFiles wait to be looked at."""

    context: nifi.ParameterContextEntity
    group: nifi.ProcessGroupEntity
    service: nifi.ControllerServiceEntity
    source: nifi.ProcessorEntity
    stamp: nifi.ProcessorEntity
    queue: nifi.ConnectionEntity


def expect(what: str, got: object, want: object) -> None:
    if got != want:
        raise AssertionError(f"{what}: got {got!r}, want {want!r}")


def expect_refusal(words: str, call: Callable[[], object]) -> None:
    try:
        call()
    except (ValueError, nifi.rest.ApiException) as refusal:
        if words not in str(refusal):
            raise
    else:
        raise AssertionError(f"a call succeeded that should be refused with {words!r}")


def sign_in() -> None:
    # Every wait is for a condition. The limit only ends a run that is stuck.
    config.short_max_wait = config.long_max_wait
    config.short_retry_delay = 0.05
    config.nifi_config.host = os.environ["NIFI_API_ENDPOINT"]
    config.nifi_config.ssl_ca_cert = os.environ["NIFI_CA_CERT_PATH"]
    config.nifi_config.verify_ssl = True
    security.service_login(username=os.environ["NIFI_USERNAME"], password=os.environ["NIFI_PASSWORD"])


def add_processor(group: nifi.ProcessGroupEntity, kind: str, settings: nifi.ProcessorConfigDTO) -> nifi.ProcessorEntity:
    made: nifi.ProcessorEntity = canvas.create_processor(group, canvas.get_processor_type(kind), (0, 0), kind, settings)
    return made


def build() -> Flow:
    context = parameters.create_parameter_context(
        "settings",
        parameters=[
            parameters.prepare_parameter("stage", "draft"),
            parameters.prepare_parameter("token", SECRET, sensitive=True),
        ],
    )
    group = canvas.create_process_group(canvas.get_process_group("NiFi Flow"), "orders", (0, 0))
    parameters.assign_context_to_process_group(group, context.id)

    service = canvas.create_controller(group, canvas.get_controller_type("PEMEncodedSSLContextProvider"), "trust")
    trust = {"Private Key Source": "UNDEFINED", "Certificate Authorities Source": "SYSTEM"}
    service = canvas.update_controller(service, nifi.ControllerServiceDTO(properties=trust))

    # The source runs when it is started, and not again within the life of this script.
    source = add_processor(
        group,
        "GenerateFlowFile",
        nifi.ProcessorConfigDTO(scheduling_period="1 day", properties={"Custom Text": "Grüße"}),
    )
    stamp = add_processor(group, "UpdateAttribute", nifi.ProcessorConfigDTO(properties={"stage": "#{stage}"}))
    expect("invalid before they are connected", len(canvas.list_invalid_processors(group.id)), 2)
    canvas.create_connection(source, stamp, ["success"])
    queue = canvas.create_connection(stamp, canvas.create_funnel(group.id), ["success"])
    expect("invalid once they are connected", canvas.list_invalid_processors(group.id), [])
    return Flow(context, group, service, source, stamp, queue)


def expect_stages(flow: Flow, want: list[str]) -> None:
    utils.wait_to_complete(lambda: len(canvas.list_flowfiles(flow.queue)) >= len(want))
    queued = [canvas.get_flowfile_details(flow.queue, f.uuid) for f in canvas.list_flowfiles(flow.queue)]
    expect("the stages of the queued FlowFiles", sorted(f.attributes["stage"] for f in queued), want)


def state_of(processor: nifi.ProcessorEntity) -> str:
    return str(canvas.get_processor(processor.id, "id").component.state)


def start(flow: Flow) -> None:
    expect("the service", canvas.schedule_controller(flow.service, True, refresh=True).component.state, "ENABLED")
    canvas.schedule_process_group(flow.group.id, True)
    expect("running", canvas.get_process_group(flow.group.id, "id").running_count, 2)
    expect_stages(flow, ["draft"])
    expect_refusal("running", lambda: canvas.delete_processor(flow.stamp))


def parameterise(flow: Flow) -> None:
    canvas.schedule_processor(flow.source, False)
    parameters.update_parameter_in_context(flow.context.id, "stage", "final")
    expect("the parameter's user", state_of(flow.stamp), "RUNNING")
    expect("the stopped source", state_of(flow.source), "STOPPED")
    canvas.schedule_processor(flow.source, "RUN_ONCE")
    expect_stages(flow, ["draft", "final"])


def inspect(flow: Flow) -> None:
    first = canvas.list_flowfiles(flow.queue)[0]
    expect("the content", canvas.get_flowfile_content(flow.queue, first.uuid, decode="text"), "Grüße")
    status = canvas.get_process_group_status(flow.group.id, "all").status.aggregate_snapshot
    expect("queued FlowFiles and bytes", (status.flow_files_queued, status.bytes_queued), (2, 14))

    context = parameters.get_parameter_context(flow.context.id, "id")
    stored = {p.parameter.name: p.parameter for p in context.component.parameters}
    expect("the values", {name: p.value for name, p in stored.items()}, {"stage": "final", "token": "********"})
    expect("the users of stage", [c.id for c in stored["stage"].referencing_components], [flow.stamp.id])

    definition = versioning.export_process_group_definition(flow.group, mode="json")
    expect("the export has the reference", "#{stage}" in definition, True)
    expect("the export has the secret", SECRET in definition, False)


def remove(flow: Flow) -> None:
    expect_refusal("cannot delete", lambda: canvas.delete_process_group(flow.group))
    canvas.delete_process_group(flow.group, force=True)
    parameters.delete_parameter_context(flow.context)
    expect_refusal("Unable to locate group", lambda: canvas.get_flow(flow.group.id))
    expect("processors left", canvas.list_all_processors(), [])
    expect("services left", canvas.list_all_controllers(), [])
    expect("contexts left", parameters.list_all_parameter_contexts(), [])


def main() -> None:
    sign_in()
    flow = build()
    start(flow)
    parameterise(flow)
    inspect(flow)
    remove(flow)


if __name__ == "__main__":
    main()
