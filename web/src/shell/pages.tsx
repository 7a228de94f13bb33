import { lazy, type ReactNode } from "react";
import { CanvasPage } from "../editing/CanvasPage";
import { Empty } from "../ui/Empty";
import type { Place } from "../ui/location";
import { ComponentLink } from "./ComponentLink";

const Services = lazy(async () => ({ default: (await import("../services/ServicesPage")).ServicesPage }));
const Parameters = lazy(async () => ({ default: (await import("../parameters/ParametersPage")).ParametersPage }));
const Queue = lazy(async () => ({ default: (await import("../queue/QueuePage")).QueuePage }));
const Provenance = lazy(async () => ({ default: (await import("../provenance/ProvenancePage")).ProvenancePage }));
const Lineage = lazy(async () => ({ default: (await import("../provenance/LineagePage")).LineagePage }));
const Summary = lazy(async () => ({ default: (await import("../monitor/SummaryPage")).SummaryPage }));
const Counters = lazy(async () => ({ default: (await import("../monitor/CountersPage")).CountersPage }));
const Bulletins = lazy(async () => ({ default: (await import("../monitor/BulletinsPage")).BulletinsPage }));
const Diagnostics = lazy(async () => ({ default: (await import("../monitor/DiagnosticsPage")).DiagnosticsPage }));
const History = lazy(async () => ({ default: (await import("../history/HistoryPage")).HistoryPage }));
const Documentation = lazy(async () => ({ default: (await import("../catalog/DocumentationPage")).DocumentationPage }));

/** The page at an address. `links` makes the addresses. */
export function pageAt({ path: [page, first, second, third] }: Place): ReactNode {
  switch (page) {
    case undefined:
    case "login":
    case "process-groups":
      if (first && second === "controller-services") return <Services groupId={first} selected={third} />;
      // NiFi names a selection as Processor/ID, or as bulk/ID,ID.
      return <CanvasPage groupId={first ?? "root"} select={third} />;
    case "components":
      return first && <ComponentLink id={first} />;
    case "parameter-contexts":
      return <Parameters contextId={first} />;
    case "queue":
      return first && <Queue key={first} connectionId={first} />;
    case "provenance":
      return first === "lineage" && second ? <Lineage key={second} uuid={second} /> : <Provenance />;
    case "summary":
      return <Summary tab={first ?? "processors"} />;
    case "counters":
      return <Counters />;
    case "bulletins":
      return <Bulletins />;
    case "diagnostics":
      return <Diagnostics />;
    case "flow-configuration-history":
      return <History />;
    case "documentation":
      return <Documentation type={first} />;
    default:
      return <Empty>There is no page at this address.</Empty>;
  }
}
