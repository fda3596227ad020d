Feature: The APIs of a platform

  A bundle installs only where the cluster serves all that it ships and needs.

  Rule: An API beyond Kubernetes' own comes from OpenShift or from an add-on

    Background:
      Given a catalog "main" from "bundles/with-monitor"

    Scenario: Plain Kubernetes has no ServiceMonitors
      When I subscribe to "notes"
      Then the install plan of "notes" has phase "Failed"
      And its message contains "monitoring.coreos.com/v1, Kind=ServiceMonitor not found on the cluster"

    @olm:v0 @olm:v1
    Scenario: OpenShift has them
      Given the cluster is OpenShift "4.21"
      When I follow "notes"
      Then "notes" is installed at "1.0.0"
      And ServiceMonitor "notes" exists

    @olm:v0 @olm:v1
    Scenario: An add-on brings them
      Given the cluster serves "monitoring.coreos.com/v1/ServiceMonitor"
      When I follow "notes"
      Then "notes" is installed at "1.0.0"
      And ServiceMonitor "notes" exists

    @olm:v1
    Scenario: OLM v1 tries again until the API is there
      Given I install extension "notes"
      And the cluster serves "monitoring.coreos.com/v1alpha1/ServiceMonitor"
      Then extension "notes" has condition "Progressing" "True" with reason "Retrying"
      And its message contains "monitoring.coreos.com"
      When the cluster serves "monitoring.coreos.com/v1/ServiceMonitor"
      Then "notes" is installed at "1.0.0"

  Rule: A CSV may ask for the platform's APIs

    Background:
      Given a catalog "main" with bundles:
        | package | version | provides                       |
        | portal  | 1.0.0   |                                |
        | scraper | 1.0.0   | monitoring.coreos.com/v1/Probe |

    Scenario Outline: A native API, a required CRD and a required API service are there on OpenShift
      Given the cluster is <platform>
      And "portal" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          nativeAPIs: [{group: route.openshift.io, version: v1, kind: Route}]
          customresourcedefinitions:
            required: [{name: consolelinks.console.openshift.io, version: v1, kind: ConsoleLink}]
          apiservicedefinitions:
            required: [{name: imagestreams, group: image.openshift.io, version: v1, kind: ImageStream}]
        """
      When I subscribe to "portal"
      Then the CSV of "portal" at "1.0.0" has phase "<phase>"

      Examples:
        | platform          | phase     |
        | OpenShift "4.21"  | Succeeded |
        | Kubernetes "1.34" | Pending   |

    Scenario: The platform's API does not meet a dependency, which only an operator can
      Given the cluster is OpenShift "4.21"
      And "portal" at "1.0.0" in catalog "main" has property "olm.gvk.required":
        """
        {group: route.openshift.io, version: v1, kind: Route}
        """
      When I subscribe to "portal"
      Then resolution fails with "requires an operator providing an API with group: route.openshift.io"

    Scenario: OLM v0 overwrites a CRD that came with the platform
      Given the cluster is OpenShift "4.21"
      When I subscribe to "scraper"
      Then "scraper" is installed at "1.0.0"

    @olm:v1
    Scenario: OLM v1 does not
      Given the cluster is OpenShift "4.21"
      When I install extension "scraper"
      Then extension "scraper" has condition "Progressing" "True" with reason "Retrying"
      And its message contains "probes.monitoring.coreos.com"
      And "scraper" is not installed

  Rule: Kubernetes removes APIs

    Scenario Outline: A PodDisruptionBudget in policy/v1beta1 installs up to Kubernetes 1.24
      Given the cluster is <platform>
      And a catalog "main" from "../lifecycle/bundles/with-removed-api"
      When I subscribe to "notes"
      Then the install plan of "notes" has phase "<phase>"

      Examples:
        | platform          | phase    |
        | Kubernetes "1.24" | Complete |
        | Kubernetes "1.25" | Failed   |
        | OpenShift "4.11"  | Complete |
        | OpenShift "4.12"  | Failed   |

    @lenient
    Scenario: A CRD in apiextensions.k8s.io/v1beta1 installs on OpenShift 4.8, and stays after that
      Given the cluster is OpenShift "4.8"
      And a catalog "main" from "bundles/with-old-crd"
      And I subscribe to "notes"
      When I upgrade the cluster to OpenShift "4.9"
      Then "notes" is installed at "1.0.0"
      And CustomResourceDefinition "pages.notes.example.com" exists

    Scenario: It installs on no later platform
      Given a catalog "main" from "bundles/with-old-crd"
      When I subscribe to "notes"
      Then the install plan of "notes" has phase "Failed"
      And its message contains "apiextensions.k8s.io/v1beta1, Kind=CustomResourceDefinition not found on the cluster"
