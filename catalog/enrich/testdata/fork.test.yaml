processor: ForkEnrichment

tests:
  - name: marks the two
    in: {content: data, attributes: {kept: x, enrichment.role: stale}}
    out:
      original: {content: data, attributes: {enrichment.role: ORIGINAL, enrichment.group.id: {matches: ".{36}"}, kept: x}}
      enrichment: {content: data, attributes: {enrichment.role: ENRICHMENT, enrichment.group.id: {matches: ".{36}"}, kept: x}}
