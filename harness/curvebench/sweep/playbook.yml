# Runs the job file beside it on every host. No host name, and nothing that a host sends, becomes part of a
# local path: a host is known by a hash of its name.
- name: curvebench sweep
  hosts: all
  gather_facts: false
  strategy: free
  no_log: false
  vars:
    ansible_become: false
    sweep_host: "{{ (inventory_hostname | hash('sha256'))[:16] }}"
    sweep_python: "{{ ansible_python_interpreter | default('') | quote }}"
    sweep_job: "{{ sweep_token }}-{{ sweep_host }} {{ curvebench_cache | default('') | quote }}"
    sweep_last_line: "(?m)^curvebench-status (.*)$"
    sweep_started: "{{ (started.stdout | regex_findall(sweep_last_line))[-1] | from_json }}"
    sweep_ended: "{{ (ended.stdout | regex_findall(sweep_last_line))[-1] | from_json }}"
  tasks:
    - when: sweep_host not in sweep_collected
      block:
        - name: start
          ansible.builtin.script:
            cmd: '"curvebench.job" {{ sweep_python }} start {{ sweep_job }}'
            executable: /bin/sh
          register: started
          timeout: 600

        - name: follow
          ansible.builtin.raw: >-
            /bin/sh {{ (sweep_started.folder ~ '/job') | quote }} {{ sweep_python }} wait {{ sweep_job }}
          when: sweep_started.state != 'unusable'
          register: ended
          until: >-
            ended.rc | default(1) != 0 or '"state": "running"' not in ended.stdout
          retries: 1000000
          delay: 0
          timeout: 150

        - name: collect
          ansible.builtin.fetch:
            src: "{{ sweep_started.folder }}/results.db"
            dest: "{{ sweep_host }}.db"
            flat: true
          vars:
            # Ansible's own search takes the newest name on the PATH, even a version manager's dead shim.
            ansible_python_interpreter: "{{ sweep_started.python | default('python3') }}"
          when: ended is not skipped and sweep_ended.state == 'done'
          timeout: 3600
