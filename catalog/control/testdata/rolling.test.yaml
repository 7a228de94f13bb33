processor: AttributeRollingWindow
properties: {Value to Track: "${v}", Time Window: 1 hour}
tests:
  - name: gives the figures so far, and counts no failure
    in: {attributes: {v: "1"}}
    out:
      success:
        attributes: {rolling_window_value: "1.0", rolling_window_count: "1", rolling_window_mean: "1.0", rolling_window_variance: "0.0", rolling_window_stddev: "0.0"}
    then:
      - in: [{content: text, attributes: {v: many}}, missing]
        out: {failure: [text, missing]}
      - in: {attributes: {v: "5"}}
        out:
          success:
            attributes: {rolling_window_value: "6.0", rolling_window_count: "2", rolling_window_mean: "3.0", rolling_window_variance: "8.0", rolling_window_stddev: "2.8284271247461903"}

  - name: keeps the spread of the values within a subwindow
    differs: NiFi gives the variance of the subwindows' sums
    properties: {Sub-window length: 10 min}
    in: [{attributes: {v: "1"}}, {attributes: {v: "5"}}]
    out:
      success: [{}, {attributes: {rolling_window_value: "6.0", rolling_window_count: "2", rolling_window_variance: "8.0"}}]

  - name: fails a value that is not finite
    differs: NiFi takes it, and all figures are NaN until it leaves the window
    in: {attributes: {v: NaN}}
    out: {failure: {}}
