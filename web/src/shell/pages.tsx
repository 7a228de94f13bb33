import { lazy, type ReactNode } from "react";
import { CanvasPage } from "../editing/CanvasPage";
import { controller } from "../services/scope";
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

const nowhere = <Empty>There is no page at this address.</Empty>;

/** The page at an address. `links` makes the addresses. */
export function pageAt({ path }: Place): ReactNode {
  const [page, first, second, third] = path;
  switch (page) {
    case undefined:
    case "login":
    case "process-groups":
      if (first && second === "controller-services") return <Services groupId={first} selected={third} />;
      return <CanvasPage groupId={first ?? "root"} />;
    case "settings":
      return first === "management-controller-services" ? <Services groupId={controller} selected={second} /> : nowhere;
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
      // NiFi puts the kind and the bundle before the type.
      return <Documentation type={first === "overview" ? undefined : path.slice(1).at(-1)} />;
    default:
      return nowhere;
  }
}
