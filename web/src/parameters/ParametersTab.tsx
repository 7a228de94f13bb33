import { Anchor, Button, Group } from "@mantine/core";
import { IconArrowBackUp, IconPencil, IconPlus, IconTrash } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { Users } from "../services/Users";
import { Beside, RowLink, SidePanel } from "../ui/Beside";
import { type Column, DataTable } from "../ui/DataTable";
import { Facts } from "../ui/Facts";
import { FilterInput, matcherOf } from "../ui/FilterInput";
import { IconButton } from "../ui/IconButton";
import { links, setQuery, usePlace, withQuery } from "../ui/location";
import { type Row, standIn, userOf } from "./changes";
import classes from "./parameters.module.css";
import { Value } from "./Value";

interface Props {
  rows: Row[];
  readOnly: boolean;
  onAdd: () => void;
  onEdit: (row: Row) => void;
  onDelete: (row: Row) => void;
  onRevert: (row: Row) => void;
}

const shownValue = ({ setting }: Row) => standIn(setting) ?? setting.value ?? "";

function supplierOf({ inherited, live, name }: Row): ReactNode {
  const { id, component } = live?.parameterContext ?? {};
  return (
    inherited && (
      <Anchor inherit href={links.parameters(id, name)}>
        {component?.name ?? id}
      </Anchor>
    )
  );
}

export function ParametersTab({ rows, readOnly, onAdd, onEdit, onDelete, onRevert }: Props): ReactNode {
  const [filter, setFilter] = useState("");
  const matches = matcherOf(filter);
  const selected = usePlace().query.get("parameter");
  const shown = rows.find((row) => row.name === selected);
  const actions = (row: Row) => (
    <Group gap={2} justify="flex-end" wrap="nowrap">
      {row.change && <IconButton label={`Revert ${row.name}`} icon={IconArrowBackUp} onClick={() => onRevert(row)} />}
      {row.change !== "Deleted" && (
        <>
          <IconButton
            label={`${row.inherited ? "Override" : "Edit"} ${row.name}`}
            icon={IconPencil}
            onClick={() => onEdit(row)}
          />
          {row.inherited ? (
            <span style={{ width: 28 }} />
          ) : (
            <IconButton label={`Delete ${row.name}`} icon={IconTrash} onClick={() => onDelete(row)} />
          )}
        </>
      )}
    </Group>
  );
  const columns: (Column<Row> | false)[] = [
    {
      title: "Name",
      value: (row) => row.name,
      cell: ({ name, change }) => (
        <>
          <RowLink to={withQuery({ parameter: name })}>{change === "Deleted" ? <s>{name}</s> : name}</RowLink>{" "}
          <span className={classes.change}>{change}</span>
        </>
      ),
    },
    { title: "Value", value: shownValue, cell: (row) => <Value setting={row.setting} limit={300} /> },
    !shown && { title: "Description", value: (row) => row.setting.description.slice(0, 300) },
    !shown &&
      rows.some((row) => row.inherited) && {
        title: "Inherited from",
        width: 140,
        value: (row) => (row.inherited ? row.live?.parameterContext?.component?.name : ""),
        cell: supplierOf,
      },
    { title: "Used by", width: 84, numeric: true, value: (row) => row.live?.referencingComponents?.length ?? 0 },
    !readOnly && { title: "Actions", width: 116, untitled: true, cell: (row) => !row.live?.provided && actions(row) },
  ];
  return (
    <>
      <Group justify="space-between">
        <FilterInput placeholder="Filter parameters" value={filter} onChange={setFilter} />
        {!readOnly && (
          <Button variant="default" leftSection={<IconPlus size={16} />} onClick={onAdd}>
            Add parameter
          </Button>
        )}
      </Group>
      <Beside>
        <DataTable
          label="Parameters"
          rows={rows.filter((row) => matches(row.name, shownValue(row), row.setting.description))}
          columns={columns.filter((column) => column !== false)}
          rowKey={(row) => row.name}
          order={{ by: "Name" }}
          selected={(row) => row === shown}
          onRowClick={(row) => setQuery({ parameter: row.name })}
          empty={
            rows.length > 0 ? "No parameter matches the filter." : "Add a parameter, then write #{its name} in any property."
          }
        />
        {shown && <ParameterPanel row={shown} />}
      </Beside>
    </>
  );
}

function ParameterPanel({ row }: { row: Row }): ReactNode {
  const { name, setting, live } = row;
  return (
    <SidePanel label="Parameter details" title={name} onClose={() => setQuery({ parameter: undefined })}>
      <Facts
        facts={{
          Value: <Value setting={setting} limit={10_000} />,
          Description: setting.description,
          Sensitive: setting.sensitive && "Yes. Only a sensitive property can use it.",
          "Inherited from": supplierOf(row),
          Provided: live?.provided && "By a parameter provider, so it cannot be changed here.",
          Reference: <span className={classes.code}>{`#{${name}}`}</span>,
        }}
      />
      <Users
        title="Referencing components"
        users={live?.referencingComponents?.map(userOf) ?? []}
        empty="Nothing refers to it."
      />
    </SidePanel>
  );
}
