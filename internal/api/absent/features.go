package absent

import (
	"strings"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

const definition = "/{group}/{artifact}/{version}/{type}"

// configurable is the routes that all of NiFi's extensions have below one of them.
func configurable(path string) string {
	return strings.ReplaceAll(`
		GET,PUT,DELETE @
		GET @/descriptors
		POST @/bulletins/clear-requests
		POST @/config/analysis
		POST @/config/verification-requests
		GET,DELETE @/config/verification-requests/{requestId}`, "@", path)
}

// stateful is configurable for an extension that has state.
func stateful(path string) string {
	return configurable(path) + "\nGET " + path + "/state\nPOST " + path + "/state/clear-requests"
}

func empty(path string, fields ...string) list { return list{path: path, fields: fields} }

func timed(path, field string) list { return list{path: path, fields: []string{field}, timed: true} }

func analysis(path string) list {
	return list{path: path, fields: []string{"rules", "ruleViolations"}, more: map[string]any{"flowAnalysisPending": false}}
}

func features() []feature {
	noType := saying(refusal.NotFound, "There is no such type")
	return []feature{{
		name: "Version control",
		refusals: map[string]answer{
			`POST,PUT /versions/process-groups/{id}`: of(flow.KindGroup, unsupported),
			`POST /versions/active-requests`:         unsupported,
			`DELETE /versions/process-groups/{id}
			GET /process-groups/{id}/local-modifications
			GET /versions/process-groups/{id}/download
			POST /versions/process-groups/{id}/branches
			PUT /versions/process-groups/{id}/rebase
			GET /versions/rebase-analysis/process-groups/{id}
			POST /versions/rebase-requests/process-groups/{id}
			POST /versions/revert-requests/process-groups/{id}
			POST /versions/update-requests/process-groups/{id}`: of(flow.KindGroup, saying(refusal.Conflict, "The group is not currently under Version Control")),
			`PUT,DELETE /versions/active-requests/{id}
			GET,DELETE /versions/rebase-requests/{id}
			GET,DELETE /versions/revert-requests/{id}
			GET,DELETE /versions/update-requests/{id}`: unknown("request"),
		},
	}, {
		name: "Registry clients",
		lists: []list{
			timed("/controller/registry-clients", "registries"), timed("/flow/registries", "registries"),
			empty("/controller/registry-types", "flowRegistryClientTypes"),
		},
		refusals: map[string]answer{
			`POST /controller/registry-clients`:                      unsupported,
			`GET /flow/flow-registry-client-definition` + definition: noType,
			configurable("/controller/registry-clients/{id}"):        unknown("registry client"),
			`GET /flow/registries/{id}/branches
			GET /flow/registries/{id}/buckets
			GET /flow/registries/{id}/buckets/{bucket}/flows
			GET /flow/registries/{id}/buckets/{bucket}/flows/{flow}/details
			GET /flow/registries/{id}/buckets/{bucket}/flows/{flow}/versions`: saying(refusal.Invalid, "No registry has this id"),
		},
	}, {
		name:  "Parameter providers",
		lists: []list{timed("/flow/parameter-providers", "parameterProviders"), empty("/flow/parameter-provider-types", "parameterProviderTypes")},
		refusals: map[string]answer{
			`POST /controller/parameter-providers`:                 unsupported,
			`GET /flow/parameter-provider-definition` + definition: noType,
			stateful("/parameter-providers/{id}") + `
			POST /controller/parameter-providers/{id}/bulletins/clear-requests
			GET /parameter-providers/{id}/references
			POST /parameter-providers/{id}/parameters/fetch-requests
			POST /parameter-providers/{id}/apply-parameters-requests
			GET,DELETE /parameter-providers/{id}/apply-parameters-requests/{requestId}`: unknown("parameter provider"),
		},
	}, {
		name: "Reporting tasks",
		lists: []list{
			timed("/flow/reporting-tasks", "reportingTasks"), empty("/flow/reporting-task-types", "reportingTaskTypes"),
			empty("/flow/reporting-tasks/snapshot", "reportingTasks", "controllerServices"),
			empty("/flow/reporting-tasks/download", "reportingTasks", "controllerServices"),
		},
		refusals: map[string]answer{
			`POST /controller/reporting-tasks
			POST /controller/reporting-tasks/import`: unsupported,
			`GET /flow/reporting-task-definition` + definition: noType,
			stateful("/reporting-tasks/{id}") + `
			PUT /reporting-tasks/{id}/run-status`: unknown("reporting task"),
		},
	}, {
		name: "Flow analysis rules",
		lists: []list{
			timed("/controller/flow-analysis-rules", "flowAnalysisRules"), empty("/flow/flow-analysis-rule-types", "flowAnalysisRuleTypes"),
			analysis("/flow/flow-analysis/results"), analysis("/flow/flow-analysis/results/{id}"),
		},
		refusals: map[string]answer{
			`POST /controller/flow-analysis-rules`:                 unsupported,
			`GET /flow/flow-analysis-rule-definition` + definition: noType,
			stateful("/controller/flow-analysis-rules/{id}") + `
			PUT /controller/flow-analysis-rules/{id}/run-status`: unknown("flow analysis rule"),
		},
	}, {
		name:  "NARs",
		lists: []list{timed("/controller/nar-manager/nars", "narSummaries")},
		refusals: map[string]answer{
			`POST /controller/nar-manager/nars/content`: unsupported,
			`GET,DELETE /controller/nar-manager/nars/{id}
			GET /controller/nar-manager/nars/{id}/content
			GET /controller/nar-manager/nars/{id}/details`: unknown("NAR"),
		},
	}, {
		name:  "Content viewers",
		lists: []list{empty("/flow/content-viewers", "contentViewers")},
	}, {
		name: "Users, groups and policies",
		refusals: map[string]answer{
			`GET,POST /tenants/users
			GET,PUT,DELETE /tenants/users/{id}
			GET,POST /tenants/user-groups
			GET,PUT,DELETE /tenants/user-groups/{id}
			GET /tenants/search-results
			POST /policies
			GET,PUT,DELETE /policies/{id}
			GET /policies/{action}/{resource...}`: unsupported,
		},
	}, {
		name: "Clustering",
		refusals: map[string]answer{
			`GET /controller/cluster
			GET,PUT,DELETE /controller/cluster/nodes/{id}
			GET /flow/cluster/search-results`: saying(refusal.NotFound, "Only a node connected to a cluster can process the request"),
		},
	}, {
		// An imported flow can have remote groups. They can be read and deleted, as other components can.
		name: "Site-to-site",
		refusals: map[string]answer{
			`GET /site-to-site
			GET /site-to-site/peers
			POST /data-transfer/{portType}/{id}/transactions`: unsupported,
			`POST /process-groups/{id}/remote-process-groups
			PUT /remote-process-groups/process-group/{id}/run-status`: of(flow.KindGroup, unsupported),
			`PUT /remote-process-groups/{id}
			PUT /remote-process-groups/{id}/run-status
			GET /remote-process-groups/{id}/state
			POST /remote-process-groups/{id}/bulletins/clear-requests
			PUT /remote-process-groups/{id}/input-ports/{port}
			PUT /remote-process-groups/{id}/input-ports/{port}/run-status
			PUT /remote-process-groups/{id}/output-ports/{port}
			PUT /remote-process-groups/{id}/output-ports/{port}/run-status
			GET /flow/remote-process-groups/{id}/status
			GET /flow/remote-process-groups/{id}/status/history`: of(flow.KindRemoteGroup, unsupported),
		},
	}}
}
