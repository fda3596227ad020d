Feature: The search backtracks from a bundle whose conflict shows late, and loses its place

  No version of "store" meets both requirements of app 2.0.0, but each requirement alone has several candidates. So the
  solver finds out only after the choices that were waiting have been made. It takes those back, and moves each on.

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | requires                    |
      | app     | 1.0.0   |          |                             |
      | app     | 2.0.0   | 1.0.0    | store <3.0.0; store >=3.0.0 |
      | store   | 1.0.0   |          |                             |
      | store   | 2.0.0   | 1.0.0    |                             |
      | store   | 3.0.0   | 2.0.0    |                             |
      | store   | 4.0.0   | 3.0.0    |                             |
      | theme   | 1.0.0   |          |                             |
      | theme   | 2.0.0   | 1.0.0    |                             |

  Scenario: With no other choice waiting, the next candidate is installed
    When I subscribe to "app"
    Then the installed bundles are:
      | package | version |
      | app     | 1.0.0   |

  Scenario: A requirement that is served before the hopeless bundle keeps its best candidate
    Given catalog "main" gains bundles:
      | package | version | requires   |
      | site    | 1.0.0   | theme; app |
    When I subscribe to "site" with manual approval
    Then the pending install plan contains:
      | name         |
      | site.v1.0.0  |
      | app.v1.0.0   |
      | theme.v2.0.0 |

  Scenario: A requirement that is served after the hopeless bundle loses its best candidate
    Given catalog "main" gains bundles:
      | package | version | requires   |
      | site    | 1.0.0   | app; theme |
    When I subscribe to "site" with manual approval
    Then the pending install plan contains:
      | name         |
      | site.v1.0.0  |
      | app.v1.0.0   |
      | theme.v1.0.0 |
    And "theme" is not installed at "2.0.0" because of "overlooked"

  Scenario: A bundle that is the only candidate is installed, even if its choice was passed over
    Given catalog "main" gains bundles:
      | package | version | requires           |
      | site    | 1.0.0   | app; theme >=2.0.0 |
    When I subscribe to "site" with manual approval
    Then the pending install plan contains:
      | name         |
      | site.v1.0.0  |
      | app.v1.0.0   |
      | theme.v2.0.0 |
